"""Rebuild the derived lists in gazetteers/ from pinned packages."""
