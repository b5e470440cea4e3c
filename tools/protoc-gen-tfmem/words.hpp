#pragma once

// The names that C++ and the system's headers have taken. A macro with parameters is harmless, for
// no generated name is followed by a parenthesis.

#include <string_view>

namespace generator {

/// These get a trailing underscore, so that a program can name them.
inline constexpr std::string_view taken_words =
    // C++, with GNU's and tfmem's own additions.
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue contract_assert decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid typename typeof union "
    "unsigned using virtual void volatile wchar_t while xor xor_eq tfmem_schema "
    // Compilers and build systems.
    "DEBUG NDEBUG UNICODE WIN32 WIN64 WINNT i386 linux mips sparc sun unix "
    // The C library and POSIX.
    "BIG_ENDIAN BUFSIZ BYTE_ORDER DOMAIN DT_BLK DT_CHR DT_DIR DT_FIFO DT_LNK DT_REG DT_SOCK "
    "DT_UNKNOWN ECHO EOF HUGE HUGE_VAL INFINITY LITTLE_ENDIAN MAXFLOAT NAN NULL NZERO OVERFLOW "
    "SNAN UNDERFLOW WEOF environ errno h_addr h_errno math_errhandling sa_handler sa_sigaction "
    "st_atime st_ctime st_mtime stderr stdin stdout "
    "E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG EBUSY "
    "ECANCELED ECHILD ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EDQUOT EEXIST "
    "EFAULT EFBIG EHOSTDOWN EHOSTUNREACH EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR "
    "ELOOP EMFILE EMLINK EMSGSIZE EMULTIHOP ENAMETOOLONG ENETDOWN ENETRESET ENETUNREACH ENFILE "
    "ENOBUFS ENODATA ENODEV ENOENT ENOEXEC ENOLCK ENOLINK ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSR "
    "ENOSTR ENOSYS ENOTBLK ENOTCONN ENOTDIR ENOTEMPTY ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY "
    "ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE "
    "EREMOTE ERESTART EROFS ESHUTDOWN ESPIPE ESRCH ESTALE ETIME ETIMEDOUT ETXTBSY EUSERS "
    "EWOULDBLOCK EXDEV SIGABRT SIGALRM SIGBUS SIGCHLD SIGCONT SIGFPE SIGHUP SIGILL SIGINT SIGIO "
    "SIGKILL SIGPIPE SIGPOLL SIGPROF SIGPWR SIGQUIT SIGSEGV SIGSTOP SIGSYS SIGTERM SIGTRAP SIGTSTP "
    "SIGTTIN SIGTTOU SIGURG SIGUSR1 SIGUSR2 SIGVTALRM SIGWINCH SIGXCPU SIGXFSZ "
    // <windows.h>.
    "ABSOLUTE ALTERNATE BLACKNESS CALLBACK CDECL CONST DELETE DEREGISTERED DIFFERENCE DT_BOTTOM "
    "DT_CENTER DT_INTERNAL DT_LEFT DT_RIGHT DT_TOP DUPLICATE ERROR FALSE FAR FASTCALL HALFTONE "
    "IGNORE IN INFINITE INTERFACE INVALID_HANDLE_VALUE INVALID_SOCKET MAXINT MININT NEAR NOERROR "
    "NOPARITY NO_ADDRESS NO_DATA NO_ERROR NO_PRIORITY NO_RECOVERY OPAQUE OPTIONAL OUT PASCAL "
    "PASSTHROUGH PLANES PURE REGISTERED REGISTERING RELATIVE STRICT SYNCHRONIZE TECHNOLOGY THIS "
    "TRANSPARENT TRUE UNALIGNED VOID WHITENESS WINAPI WINDING CopyMemory FillMemory MemoryBarrier "
    "MoveMemory ZeroMemory cdecl exception_code exception_info far hyper interface near pascal "
    "s_addr s_host s_net small";

/// The first words of the C library's macros in lower case, such as `si_pid`. Most stand for a
/// member of a union in one of its structs.
inline constexpr std::string_view lower_case_macro_families =
    "d h ifa ifc ifr msg s s6 sa sched si sigcontext sigev st sv";

}  // namespace generator
