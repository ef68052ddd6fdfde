"""The scripts of particlebench. They know the program only by its flags and result files."""
