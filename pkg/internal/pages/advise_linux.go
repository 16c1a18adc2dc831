package pages

import "syscall"

func adviseHuge(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // a refusal costs only time
}
