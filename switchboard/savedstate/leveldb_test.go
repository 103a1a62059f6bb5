package savedstate

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/journal"
	"github.com/syndtr/goleveldb/leveldb/util"
)

// Chromium's manifest can name a sequence number beyond those at the start of its log.
func TestWritesMadeDuringACompactionAreRead(t *testing.T) {
	t.Parallel()
	must := func(errs ...error) {
		t.Helper()
		for _, err := range errs {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	dir := t.TempDir()
	db, err := leveldb.OpenFile(dir, nil)
	must(err)
	for _, key := range []string{"kept", "changed", "deleted"} {
		must(db.Put([]byte(key), []byte("old"), nil))
	}
	must(db.CompactRange(util.Range{}), db.Close())

	var batch leveldb.Batch
	batch.Put([]byte("changed"), []byte("new"))
	batch.Delete([]byte("deleted"))
	var log bytes.Buffer
	writer := journal.NewWriter(&log)
	record, err := writer.Next()
	must(err)
	const earlySequence = 1
	_, err = record.Write(append(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, earlySequence), uint32(batch.Len())), batch.Dump()...))
	must(err, writer.Close())
	log.WriteString("half a record")
	must(os.WriteFile(filepath.Join(dir, "000099.log"), log.Bytes(), 0o600))

	got, err := readLevelDB(dir)
	if want := (records{"kept": []byte("old"), "changed": []byte("new")}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
