cimport cython

from rulener.learn.beam cimport BeamSearch
from rulener.learn.extraction cimport FeatureExtractor

@cython.final
cdef class _TokenScores:
    cdef list _forms
    cdef dict _found, _biases
    cdef FeatureExtractor _extractor
    cdef frozenset _labels
    cdef bytearray _taken
    cdef object _tables, _scores, _outside

    cpdef at(self, Py_ssize_t token)

    @cython.locals(chances=dict, window=dict, first=Py_ssize_t, done=Py_ssize_t, name=tuple)
    cpdef dict marginals(self, BeamSearch search, list in_order, set starts)
