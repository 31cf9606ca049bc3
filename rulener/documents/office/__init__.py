"""Word documents and workbooks: zip archives of XML parts (Office Open XML, ECMA-376), in its Strict form too."""
