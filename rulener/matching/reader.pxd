cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.gazetteer.phrases cimport PhraseFinder
from rulener.matching.lattice cimport Edge, Lattice
from rulener.matching.lexemes cimport Lexeme
from rulener.matching.lexicon cimport Lexicon
from rulener.text.sentences cimport full_stops
from rulener.text.tokenizer cimport Tokens

cdef int BLANK, PUNCT, SPLITS, STOP_MARK

@cython.final
cdef class Reader:
    cdef public Lexicon lexicon
    cdef object _features
    cdef bint _needs_sentences, _needs_lines

    @cython.locals(whole=Edge, token=Lexeme)
    cpdef Lattice read(self, str text, bint with_sentences, list stretches)

    @cython.locals(token=Lexeme, whole=Edge, at=Py_ssize_t, done=Py_ssize_t)
    cdef _split(self, Lattice lattice, list splitting)

    @cython.locals(token=Lexeme, position=Py_ssize_t, first=Py_ssize_t, after=Py_ssize_t)
    cdef _mark_sentences(self, Lattice lattice, list marks, list hits)

@cython.locals(token=Lexeme, following=Lexeme, at=Py_ssize_t)
cdef list _notable(list tokens, int flags)

@cython.locals(token=Lexeme, at=Py_ssize_t)
cdef list _flagged(list tokens, list positions, int flags)

@cython.locals(whole=Edge, at=Py_ssize_t, extra=Py_ssize_t, passed=Py_ssize_t)
cdef list _after_splitting(Lattice lattice, list positions)

@cython.locals(whole=Edge, first=Py_ssize_t)
cdef list _phrases(Lattice lattice, list positions)

@cython.locals(following=Lexeme, finder=PhraseFinder)
cdef _find_phrases(Lattice lattice, Lexeme token, Py_ssize_t first, Py_ssize_t after, list hits)

@cython.locals(part=Lexeme)
cdef list _starts(list parts, Lexeme token, str written)

@cython.locals(before=Lexeme, whole=Edge, position=Py_ssize_t, extra=Py_ssize_t)
cdef _mark_lines(Lattice lattice)

@cython.locals(token=Lexeme, symbol=Symbol)
cdef _mark_start(Lattice lattice, Py_ssize_t position)
