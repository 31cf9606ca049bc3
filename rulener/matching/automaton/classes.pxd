cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.predicates cimport holds

@cython.final
cdef class EquivalenceClass:
    cdef public object passing
    cdef public Py_ssize_t slot
    cdef public dict variants

@cython.final
cdef class EquivalenceClasses:
    cdef list _answers, _always
    cdef Budget _budget
    cdef Py_ssize_t _size
    cdef object _read, _anchors, _anchored, _slots
    cdef dict _by_features, _by_nodes

    cpdef EquivalenceClass of(self, features)
    cpdef EquivalenceClass variant(self, EquivalenceClass plain, looks)
    cdef EquivalenceClass _shared(self, passing)

cdef _passing(list checks, features, passing)
