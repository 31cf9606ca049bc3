cimport cython

@cython.final
cdef class Capture:
    cdef public object rule, rule_name, label, program, brackets, around, repeats, order, features, rank, priority
    cdef public Py_ssize_t offset, length, match_length
    cdef public bint is_veto
    cdef public dict parts
    cdef public list lists, taken
    cdef list _spans

@cython.locals(offsets=list)
cdef _text_of(entity, Py_ssize_t start, Py_ssize_t end)
