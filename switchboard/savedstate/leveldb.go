package savedstate

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// This lists the keys of a LevelDB that the browser has open. The Go libraries
// for it build checksum tables at start-up, which would slow every bp command by a tenth.

var errBadTable = errors.New("a table is damaged, or still being written")

// eachLevelDBKey also visits keys that have since been deleted, and may visit one twice.
func eachLevelDBKey(dir string, visit func(key []byte)) error {
	for _, suffix := range []string{".log", ".ldb"} { // in this order, since a log turns into a table
		entries, _ := os.ReadDir(dir) // missing until a page stores something
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != suffix {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return err
			case suffix == ".log":
				eachLogKey(data, visit)
			case !eachTableKey(data, visit):
				return errBadTable
			}
		}
	}
	return nil
}

// cursor reads bytes in order. Past the end it yields zeros, and is bad.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) more() bool { return !c.bad && len(c.rest) > 0 }

func (c *cursor) take(n uint64) (taken []byte) {
	if c.bad = c.bad || n > uint64(len(c.rest)); !c.bad {
		taken, c.rest = c.rest[:n], c.rest[n:]
	}
	return taken
}

func (c *cursor) fixed(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (c *cursor) varint() uint64 {
	value, size := binary.Uvarint(c.rest)
	c.bad = c.bad || size <= 0
	c.take(uint64(max(size, 0)))
	return value
}

// eachLogKey stops quietly at a record that is still being written.
func eachLogKey(log []byte, visit func(key []byte)) {
	const blockSize, recordHeader, batchHeader = 32 << 10, 7, 12
	const wholeRecord, lastFragment, put = 1, 4, 1
	var record []byte
	for ; len(log) > 0; log = log[min(blockSize, len(log)):] {
		for block := (cursor{rest: log[:min(blockSize, len(log))]}); block.more() && len(block.rest) >= recordHeader; {
			block.take(4) // the checksum
			size, kind := block.fixed(2), block.fixed(1)
			if record = append(record, block.take(size)...); kind != wholeRecord && kind != lastFragment {
				continue
			}
			batch := cursor{rest: record}
			for batch.take(batchHeader); batch.more(); {
				operation, key := batch.fixed(1), batch.take(batch.varint())
				if operation == put {
					visit(key)
					batch.take(batch.varint())
				}
			}
			record = record[:0]
		}
	}
}

func eachTableKey(table []byte, visit func(key []byte)) (whole bool) {
	const footerSize, keyTrailer = 48, 8
	footer := cursor{rest: table[max(0, len(table)-footerSize):]}
	footer.varint() // the metaindex's offset and size
	footer.varint()
	return eachBlockEntry(table, footer.rest, func(_, handle []byte) bool {
		return eachBlockEntry(table, handle, func(key, _ []byte) bool {
			visit(key[:max(0, len(key)-keyTrailer)])
			return true
		})
	})
}

func eachBlockEntry(table, handle []byte, visit func(key, value []byte) bool) (whole bool) {
	const uncompressed, snappy = 0, 1
	place, file := cursor{rest: handle}, cursor{rest: table}
	file.take(place.varint())
	block, compression := file.take(place.varint()), file.fixed(1)
	if compression == snappy {
		block = unsnap(block)
	}
	if place.bad || file.bad || len(block) < 4 || compression != uncompressed && compression != snappy {
		return false
	}
	restarts := 4 * (uint64(binary.LittleEndian.Uint32(block[len(block)-4:])) + 1)
	if restarts > uint64(len(block)) {
		return false
	}
	var key []byte
	for entries := (cursor{rest: block[:uint64(len(block))-restarts]}); entries.more(); {
		shared, own, valueSize := entries.varint(), entries.varint(), entries.varint()
		if shared > uint64(len(key)) {
			return false
		}
		key = append(key[:shared], entries.take(own)...)
		if value := entries.take(valueSize); entries.bad || !visit(key, value) {
			return false
		}
	}
	return true
}

// unsnap decodes a Snappy block, or returns nil.
func unsnap(packed []byte) (plain []byte) {
	in := cursor{rest: packed}
	size := in.varint()
	for in.more() {
		tag := in.fixed(1)
		length, back := tag>>2+1, uint64(0)
		switch tag & 3 {
		case 0:
			if length > 60 {
				length = in.fixed(length-60) + 1
			}
			plain = append(plain, in.take(length)...)
			continue
		case 1:
			length, back = tag>>2&7+4, tag>>5<<8|in.fixed(1)
		case 2:
			back = in.fixed(2)
		case 3:
			back = in.fixed(4)
		}
		if back == 0 || back > uint64(len(plain)) {
			return nil
		}
		for range length { // a copy may overlap its own output
			plain = append(plain, plain[uint64(len(plain))-back])
		}
	}
	if in.bad || uint64(len(plain)) != size {
		return nil
	}
	return plain
}
