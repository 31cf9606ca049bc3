cimport cython

from rulener.matching.actions cimport entity_of
from rulener.matching.automaton.captures cimport Capture
from rulener.matching.automaton.lazy_dfa cimport LazyDfa, State
from rulener.matching.automaton.pikevm cimport PikeVm, Walk
from rulener.matching.conflicts cimport Candidate, in_order, settle
from rulener.matching.gazetteer.memory cimport Recall
from rulener.matching.lattice cimport EntitySpan, Lattice

@cython.final
cdef class _Triggers:
    cdef dict rules
    cdef object nodes

@cython.final
cdef class Phase:
    cdef public object name, nfa, starts
    cdef public LazyDfa dfa
    cdef object _features
    cdef bint _is_mixed, _is_fuzzy
    cdef set _acting, _previous
    cdef _Triggers _triggers, _at_seams
    cdef PikeVm _vm
    cdef list _recalls

    @cython.locals(triggers=_Triggers)
    cpdef list _walks_from(self, State state)

    @cython.locals(recall=Recall, veto=Candidate)
    cpdef run(self, Lattice lattice, bint is_last, trace)

    @cython.locals(one=Candidate, number=Py_ssize_t, entities=list)
    cdef _accept(self, Lattice lattice, list accepted, dict origins, actions, bint is_last)

    @cython.locals(state=State, walk=Walk, capture=Capture, start=Py_ssize_t, first=Py_ssize_t)
    cdef list _candidates(self, Lattice lattice, list states, list matching, actions, list vetoes)
