cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.nfa cimport Spread, members
from rulener.matching.automaton.predicates cimport holds

@cython.final
cdef class EquivalenceClass:
    cdef public object passing
    cdef public Py_ssize_t slot
    cdef public dict variants

@cython.final
cdef class PredicateSet:
    cdef object read, _all, _groups, _with_others
    cdef dict _by_feature, _by_absence, _others, _barred
    cdef list _nodes
    cdef Spread _failing

    cdef passing(self, features)

@cython.final
cdef class EquivalenceClasses:
    cdef dict _answers
    cdef PredicateSet _tests
    cdef Budget _budget
    cdef Py_ssize_t _size
    cdef object _slots, _asked
    cdef dict _by_features, _by_nodes

    cpdef EquivalenceClass of(self, features)
    cpdef EquivalenceClass variant(self, EquivalenceClass plain, looks)
    cdef EquivalenceClass _shared(self, passing)
