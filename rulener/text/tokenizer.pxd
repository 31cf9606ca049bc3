cimport cython

from rulener.cache cimport Generations
from rulener.text.forms cimport compared, is_one_run, is_plain_word
from rulener.text.tokens cimport shape, word_shape

cdef int BLANK, GLUED, LETTERS, STOP_MARK
cdef frozenset _STOP_MARKS
cdef str _ASCII_MARKS, HYPHENS, LINE_BREAKS

@cython.no_gc
cdef class Token:
    cdef public str form
    cdef public int flags

cdef class Tokens:
    cdef public str text
    cdef public list tokens, offsets, line_starts
    cdef set _form_set

    @cython.locals(token=Token)
    cpdef list forms(self)

    @cython.locals(token=Token)
    cpdef set form_set(self)

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef tuple span(self, Py_ssize_t first, Py_ssize_t after)

    @cython.locals(size=Py_ssize_t, first=Py_ssize_t, after=Py_ssize_t)
    cpdef tuple tokens_at(self, start, end)

    cdef bint _ends_by(self, Py_ssize_t at, offset) except -1

    @cython.locals(token=Token)
    cdef bint _is_blank(self, Py_ssize_t at) except -1

cdef class Tokenizer:
    cdef public Token blank
    cdef public dict chunks
    cdef public Generations generations
    cdef object _glued
    cdef int _wall

    cpdef Token new_token(self, str form, int flags, list hyphenated)
    cpdef Token token(self, str form, bint is_glued)
    cdef _chunk(self, str chunk)
    cdef _learn(self, str chunk)

    @cython.locals(word=str, form=str, forms=list, starts=list, at=Py_ssize_t)
    cdef _cut(self, str chunk)

    cdef Token _new(self, str form, int flags, list hyphenated)

    @cython.locals(edges=list, at=Py_ssize_t)
    cpdef Tokens tokenize(self, str text, list stretches=*)

    @cython.locals(line=str, body=str, end=Py_ssize_t, at=Py_ssize_t, breaks=Py_ssize_t)
    cdef _add_stretch(self, Tokens result, Py_ssize_t start, Py_ssize_t stop)

    @cython.locals(chunk=str, several=tuple, at=Py_ssize_t, start=Py_ssize_t)
    cdef _add_chunks(self, list chunks, Py_ssize_t offset, list tokens, list offsets)
