cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.automaton.classes cimport EquivalenceClass, EquivalenceClasses
from rulener.matching.automaton.nfa cimport Spread
from rulener.matching.lattice cimport Edge, Lattice

cdef list _NO_SLOTS

@cython.final
cdef class State:
    cdef public object reach, wanted, taken, outcome
    cdef public tuple lengths
    cdef public dict next
    cdef list near

@cython.final
cdef class LazyDfa:
    cdef public bint behind
    cdef bint _asks_shared
    cdef public Py_ssize_t number
    cdef public Budget budget
    cdef public LazyDfa opposite
    cdef object _outcome_of, _assertions, _tokens, _consumers, _free, _reporters, _span_hits, _negative, _bodies
    cdef EquivalenceClasses _classes
    cdef Py_ssize_t _set_size
    cdef dict _reports, _closed, _states, _plain_states, _span_nodes
    cdef list _looks
    cdef Spread _before, _looks_of
    cdef State _start

    cpdef list looks(self, Lattice lattice, list symbols, list edges)

    @cython.locals(state=State, position=Py_ssize_t)
    cpdef list with_reports(self, list looks, Lattice lattice, list symbols, list edges)

    @cython.locals(edge=Edge, beyond=State, step=Py_ssize_t, position=Py_ssize_t, end=Py_ssize_t, met=Py_ssize_t)
    cpdef list scan(self, Lattice lattice, list symbols, list edges)

    @cython.locals(symbol=Symbol, kind=EquivalenceClass, following=State)
    cdef State _run(
        self, State state, Py_ssize_t position, Py_ssize_t end, Py_ssize_t step, list symbols, list looks, list states
    )

    cdef State _step(self, State state, EquivalenceClass kind)

    @cython.locals(symbol=Symbol, kind=EquivalenceClass)
    cpdef EquivalenceClass class_at(self, Py_ssize_t position, list symbols, list looks)

    @cython.locals(position=Py_ssize_t)
    cpdef nodes_taking(self, Edge edge, Lattice lattice, list symbols)

    cdef State _step_with_edges(self, State state, Py_ssize_t position, list lengths, list symbols, list looks, list states)
    cdef State _successor(self, State state, passing, tuple lengths)

    @cython.locals(state=State)
    cdef State _state(self, reach, tuple lengths, wanted, taken)

    cdef tuple _closure(self, passed)
    cdef tuple _close(self, passed)
