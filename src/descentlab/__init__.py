"""Linear regression from scratch: data, pictures and checks for the lessons."""
