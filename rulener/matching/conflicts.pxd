cimport cython

from rulener.matching.automaton.captures cimport Capture
from rulener.matching.lattice cimport Lattice

cdef int FIRST, INSIDE

@cython.locals(inner=Py_ssize_t, position=Py_ssize_t)
cpdef obstacle(Lattice lattice, Py_ssize_t first, Py_ssize_t after, Capture capture)

@cython.locals(first=Py_ssize_t, after=Py_ssize_t, position=Py_ssize_t, capture=Capture)
cpdef list settle(Lattice lattice, list candidates, list losers)
