cimport cython

from rulener.cache cimport Generations
from rulener.learn.features cimport affix_features, outline, shape_features
from rulener.text.forms cimport without_case

cdef tuple _SIDES

@cython.final
@cython.no_gc
cdef class Word:
    cdef list beside, kind
    cdef object own, spelling
    cdef str form, folded, outline, cases

@cython.final
cdef class WordTemplates:
    cdef object _known, _encode
    cdef dict _words, _kinds
    cdef Generations _older_words, _older_kinds

    @cython.locals(word=Word)
    cpdef Word word(self, str form)

    cpdef own(self, Word word, bint with_identity)
    cpdef str cases(self, Word word)
    cpdef beside(self, str form, int side)
    cdef _of_kind(self, Word word, int side)
