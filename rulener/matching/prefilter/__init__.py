"""The literal prefilter, which says where in a text the rules could match. It may say too much, never too little."""
