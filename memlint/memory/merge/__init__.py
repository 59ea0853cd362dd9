"""Three-way merges that know what a note is. None of them writes a conflict marker."""
