cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.alphabet cimport Looks, Symbol
from rulener.matching.automaton.classes cimport EquivalenceClass, EquivalenceClasses
from rulener.matching.automaton.closure cimport Closure
from rulener.matching.lattice cimport Edge, Lattice

cdef list _AS_BYTE, _NO_SLOTS
cdef int _COMMON, _SLOTS

@cython.final
cdef class Transitions:
    cdef dict next
    cdef list near
    cdef int visits
    cdef object wanted, taken

@cython.final
cdef class State:
    cdef list near
    cdef public object outcome
    cdef Transitions transitions
    cdef public object reach
    cdef public tuple lengths

@cython.final
cdef class LazyDfa:
    cdef public EquivalenceClasses classes
    cdef bint _behind
    cdef Py_ssize_t _number, _set_size
    cdef Budget _budget
    cdef LazyDfa _opposite
    cdef Closure _closure
    cdef object _outcome_of, _tokens, _reporters, _span_hits, _slots
    cdef dict _reports, _looks, _closed, _states, _plain_states, _span_nodes, _transitions
    cdef State _start

    cpdef list prepared(self, Lattice lattice, list symbols, list edges)
    cpdef list answers(self, Lattice lattice, list symbols, list edges)

    @cython.locals(
        edge=Edge, beyond=State, size=Py_ssize_t, met=Py_ssize_t, near=Py_ssize_t, length=Py_ssize_t, at=Py_ssize_t,
    )
    cpdef list scan(self, Lattice lattice, list symbols, list edges, list found)

    @cython.locals(stretch=list)
    cdef list _stretch(self, list symbols, Py_ssize_t size, Py_ssize_t start, Py_ssize_t end)

    @cython.locals(symbol=Symbol, following=State, number=Py_ssize_t)
    cdef State _run(self, State state, list symbols, list lengths, list states, list found)

    @cython.locals(kind=EquivalenceClass, following=State, slot=Py_ssize_t)
    cdef State _step(self, State state, Symbol symbol, Py_ssize_t position, list found)

    cdef _keep_near(self, State state, Symbol symbol, int slot, State following)

    @cython.locals(position=Py_ssize_t)
    cpdef nodes_taking(self, Edge edge, Lattice lattice, list symbols)

    @cython.locals(following=State)
    cdef State _step_with_edges(self, State state, Symbol symbol, list lengths, list states, list found)

    cdef State _successor(self, Transitions before, passing)
    cdef State _successor_with_edges(self, Transitions before, passing, tuple lengths)

    @cython.locals(state=State)
    cdef State _state(self, key, reach, tuple lengths, wanted, taken)

    @cython.locals(transitions=Transitions)
    cdef Transitions _shared(self, wanted, taken)

    cdef tuple _close(self, passed)

@cython.locals(position=Py_ssize_t, state=State, looks=Looks)
cpdef add_looks(list states, list symbols)
