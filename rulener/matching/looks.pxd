cimport cython

from rulener.matching.automaton.lazy_dfa cimport LazyDfa, State
from rulener.matching.lattice cimport Lattice

@cython.final
cdef class SharedLooks:
    cdef public Py_ssize_t passes
    cdef list _dfas
    cdef object _features

    @cython.locals(states=list, state=State, position=Py_ssize_t)
    cpdef mark(self, Lattice lattice)
