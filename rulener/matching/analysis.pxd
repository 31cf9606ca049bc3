cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.lattice cimport Lattice
from rulener.matching.lexemes cimport Lexeme
from rulener.text.tokenizer cimport Tokens

cdef int IN_SENTENCE

@cython.locals(in_sentence=int, token=Lexeme, symbol=Symbol, in_text=Symbol, at=Py_ssize_t, position=Py_ssize_t)
cdef list _features(Lattice lattice, Tokens tokens)
