# Compiled as it is: this is the work for each word that a model meets for the first time.
