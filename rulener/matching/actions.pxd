cimport cython

from rulener.matching.automaton.captures cimport Capture
from rulener.matching.lattice cimport Lattice

cpdef entity_of(kind, Lattice lattice, Py_ssize_t first, Capture mark, dict origins)
