package memory

import "golang.org/x/sys/unix"

const hasHugePages = true

func adviseHuge(buf []byte) { _ = unix.Madvise(buf, unix.MADV_HUGEPAGE) } // only advice
