"""Reading and writing files: videos, weights and downloads."""
