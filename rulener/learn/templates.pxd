cimport cython

from rulener.learn.word_templates cimport WordTemplates

@cython.final
cdef class FeatureTables:
    cdef public WordTemplates words
    cdef public bint has_finds, has_identity, has_lists
    cdef public object encode, list_bits, known_name, setting, last_capital, opener, lists, lists_before, lists_after
    cdef public object phrases, finds, rule, elsewhere, memory, pos_before, pos_around, pos_after
    cdef public list _made
    cdef tuple _arguments
