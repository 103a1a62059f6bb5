package atomicfile

// roomBytes is well above what a cookie database and its journal grow by.
const roomBytes = 1 << 20

// CheckRoom fails if a folder takes no more data. It speaks for programs that
// keep quiet about that, as a browser does. Only a write also meets quotas and permissions.
func CheckRoom(dir string) error {
	sweep(dir)
	temp, release, err := createTemp(dir, "room")
	if err != nil {
		return cannotWrite(dir, err)
	}
	probe := &File{File: temp, release: release}
	defer probe.Discard()
	if _, err := probe.Write(make([]byte, roomBytes)); err != nil {
		return cannotWrite(dir, err)
	}
	return nil
}
