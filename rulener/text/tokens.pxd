from rulener.text.forms cimport compared, is_one_run

cpdef bint may_have_seams(str form) except -1
cpdef int shape(str form) except -1
