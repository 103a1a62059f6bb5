//go:build !linux

package process

// memoryOf cannot tell what is shared here, so a tree's sum comes out high.
func memoryOf(pid int) (own, shared int64) {
	info, err := handle(pid).MemoryInfo()
	if err != nil {
		return 0, 0
	}
	return int64(info.RSS), 0
}
