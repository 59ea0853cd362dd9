"""One module for each rule. Its docstring is its manual, and the examples in it run as tests."""
