cimport cython

from rulener.learn.templates cimport FeatureTables
from rulener.learn.word_templates cimport Word, WordTemplates

cdef Py_ssize_t _STEM, _LONGEST_RUN, _CAP, _FULL_STOP, _SENTENCE_START, _SETTING
cdef int AFTER, BEFORE, SECOND_AFTER, SECOND_BEFORE
cdef frozenset _QUOTES

@cython.final
cdef class FeatureExtractor:
    cdef list _features, _finds, _forms
    cdef dict _earlier, _inside, _known_names, _labels, _phrases, _rules
    cdef set _quoted, _words
    cdef tuple _pos
    cdef bint _with_pairs

    @cython.locals(token=Py_ssize_t, first=Py_ssize_t, after=Py_ssize_t, tags=list)
    cdef _note_words(self, list starts, list known_names)

    @cython.locals(token=Py_ssize_t, first=Py_ssize_t, after=Py_ssize_t, marks=str)
    cdef _note_phrases(self, document)

    @cython.locals(token=Py_ssize_t, first=Py_ssize_t, after=Py_ssize_t, tags=list, labels=dict)
    cdef _note_finds(self, document)

    @cython.locals(token=Py_ssize_t, form=str)
    cpdef remember(self, Py_ssize_t first, Py_ssize_t after, label)

    @cython.locals(
        forms=list, features=list, finds=list, form=str, here=str, word=Word, words=WordTemplates,
        flags=Py_ssize_t, flags_before=Py_ssize_t, flags_after=Py_ssize_t,
    )
    cpdef at(self, Py_ssize_t token, FeatureTables tables)

    @cython.locals(end=Py_ssize_t)
    cdef Py_ssize_t _last_capital(self, Py_ssize_t token, Py_ssize_t step) except? -1

    @cython.locals(labels=dict)
    cdef tuple _elsewhere(self, str form, str label)

    @cython.locals(is_first=bint, is_small=bint)
    cdef tuple _memory(self, str form, Py_ssize_t flags)

@cython.locals(token=Py_ssize_t, opened=Py_ssize_t, form=str, quoted=set)
cdef set _quoted(list forms)
