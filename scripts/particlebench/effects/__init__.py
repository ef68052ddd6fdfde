"""Readers that turn particle editors' files into workloads, one module for each format."""
