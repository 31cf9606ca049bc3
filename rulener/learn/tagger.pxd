cimport cython

from rulener.learn.beam cimport BeamSearch
from rulener.learn.extraction cimport FeatureExtractor
from rulener.learn.templates cimport FeatureTables

@cython.final
cdef class Tagger:
    cdef public object biases
    cdef object _learned, _ignored_vetoes, _lacking, _trimmer, _units
    cdef frozenset _labels, _open_to_doubt
    cdef BeamSearch _search
    cdef FeatureTables _tables

    @cython.locals(first=Py_ssize_t, after=Py_ssize_t, chance=double, taken=bytearray, ours=bytearray)
    cpdef list entities(self, document, double threshold)

    cpdef dict _marginals(self, document, bytearray taken)
    cdef dict _biases_in(self, document, list known_names)
    cdef _entity(self, document, Py_ssize_t first, Py_ssize_t after, label)

@cython.locals(token=Py_ssize_t)
cdef _take(bytearray taken, Py_ssize_t first, Py_ssize_t after)

@cython.final
cdef class _TokenScores:
    cdef list _forms
    cdef dict _found, _biases
    cdef FeatureExtractor _extractor
    cdef frozenset _labels
    cdef bytearray _taken
    cdef FeatureTables _tables
    cdef object _scores, _outside

    cpdef at(self, Py_ssize_t token)

    @cython.locals(chances=dict, window=dict, first=Py_ssize_t, done=Py_ssize_t, name=tuple)
    cpdef dict marginals(self, BeamSearch search, list in_order, set starts)
