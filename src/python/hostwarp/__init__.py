"""Hostwarp's plug-ins for Python packages."""
