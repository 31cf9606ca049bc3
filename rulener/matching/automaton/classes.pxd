cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.automaton.bitsets cimport Spread, members

@cython.final
cdef class EquivalenceClass:
    cdef public int slot, visits
    cdef public object passing, alone
    cdef public dict variants

@cython.final
cdef class PredicateSet:
    cdef object read, _all, _groups
    cdef Spread _barred, _by_feature, _by_choice, _failing
    cdef PredicateSet _choices

    cdef passing(self, features)

@cython.final
cdef class EquivalenceClasses:
    cdef PredicateSet _tests
    cdef Spread _turned
    cdef Budget _budget
    cdef Py_ssize_t _number, _size
    cdef object _asked, _alone
    cdef dict _by_features, _by_nodes

    @cython.locals(found=EquivalenceClass)
    cpdef EquivalenceClass of(self, Symbol symbol)

    cdef EquivalenceClass _of_features(self, features)
    cdef EquivalenceClass _variant(self, EquivalenceClass plain, looks)
    cdef EquivalenceClass _shared(self, passing)
