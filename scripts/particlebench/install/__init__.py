"""Gets what a build and the commands need, from whatever package manager a system has."""
