"""`rulener ui`: the server behind the workbench. The page's source is in `frontend/`."""
