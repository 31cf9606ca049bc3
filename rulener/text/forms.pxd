cpdef str compared(str text)
cpdef str spaced(str text)
cpdef bint is_one_run(str text) except -1
cpdef str ignoring_case(str text)
cpdef str spelling(str text)
