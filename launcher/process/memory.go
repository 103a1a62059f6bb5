package process

// TreeMemory estimates the bytes of memory that a process and all its descendants hold.
// What they share, such as the program itself, counts once. It reads the whole process table.
func TreeMemory(root int) int64 {
	children := map[int][]int{}
	for _, pid := range allPIDs() {
		if parent := Parent(pid); pid != root && pid != parent {
			children[parent] = append(children[parent], pid)
		}
	}
	var total, mostShared int64
	for tree := []int{root}; len(tree) > 0; tree = append(tree[1:], children[tree[0]]...) {
		own, shared := memoryOf(tree[0])
		total, mostShared = total+own, max(mostShared, shared)
	}
	return total + mostShared
}
