# What code for Microsoft's toolchain refers to, and MinGW does not define.

    .text
# Touches each page of a large stack frame.
    .globl __chkstk
__chkstk:
    jmp ___chkstk_ms

    .data
# A mark that floating point is used, and the table that a panic's type points to. Neither is read.
    .globl _fltused, "??_7type_info@@6B@"
_fltused:
"??_7type_info@@6B@":
    .quad 0
