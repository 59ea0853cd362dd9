"""Where memory is kept: the project and its layers, config, layout, caches, history and saving."""
