package savedstate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/journal"
	"github.com/syndtr/goleveldb/leveldb/opt"
	"github.com/syndtr/goleveldb/leveldb/storage"
)

// batchHeaderBytes is the sequence number and count in front of each record of a log.
const batchHeaderBytes = 12

// records is the content of a LevelDB.
type records map[string][]byte

func (r records) Put(key, value []byte) { r[string(key)] = value }
func (r records) Delete(key []byte)     { delete(r, string(key)) }

// readLevelDB reads a database that the browser has open. It fails if the browser was just rewriting the files.
func readLevelDB(dir string) (records, error) {
	current, manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	all, err := readTables(dir, current)
	// The logs are replayed here. Left to itself, goleveldb drops without a word
	// the writes that Chromium made while it was turning the previous log into a table.
	if err == nil {
		err = replayLogs(dir, all)
	}
	if _, now, _ := readManifest(dir); err == nil && !bytes.Equal(now, manifest) {
		err = errors.New("the browser keeps rewriting its files")
	}
	return all, err
}

// readManifest returns the file that lists the database's tables.
func readManifest(dir string) (name string, data []byte, err error) {
	if data, err = os.ReadFile(filepath.Join(dir, "CURRENT")); err != nil {
		return "", nil, err
	}
	name = strings.TrimSpace(string(data))
	data, err = os.ReadFile(filepath.Join(dir, name))
	return name, data, err
}

// readTables opens a copy in memory, since the browser holds the database's lock.
func readTables(dir, manifest string) (records, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	memory := storage.NewMemStorage()
	for _, entry := range entries {
		file, format := storage.FileDesc{Type: storage.TypeTable}, "%d.ldb"
		if entry.Name() == manifest {
			file.Type, format = storage.TypeManifest, "MANIFEST-%d"
		}
		if _, err := fmt.Sscanf(entry.Name(), format, &file.Num); err != nil {
			continue
		}
		if err := copyInto(memory, file, filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	db, err := leveldb.Open(memory, &opt.Options{ReadOnly: true, ErrorIfMissing: true, Strict: opt.StrictAll})
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	all, each := records{}, db.NewIterator(nil, nil)
	defer each.Release()
	for each.Next() {
		all.Put(each.Key(), bytes.Clone(each.Value()))
	}
	return all, each.Error()
}

func copyInto(memory storage.Storage, file storage.FileDesc, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	copied, err := memory.Create(file)
	if err != nil {
		return err
	}
	_, err = copied.Write(data)
	if err = errors.Join(err, copied.Close()); err != nil || file.Type != storage.TypeManifest {
		return err
	}
	return memory.SetMeta(file)
}

// replayLogs applies the writes that are in no table yet, the oldest first. The last of a log may be half written.
func replayLogs(dir string, onto records) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".log" {
			continue
		}
		log, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		reader := journal.NewReader(bytes.NewReader(log), nil, true, true)
		for record, err := reader.Next(); err == nil; record, err = reader.Next() {
			data, err := io.ReadAll(record)
			if err != nil || len(data) < batchHeaderBytes {
				break
			}
			var batch leveldb.Batch
			if err := batch.Load(data[batchHeaderBytes:]); err != nil {
				return err
			}
			_ = batch.Replay(onto) // it has been checked
		}
	}
	return err
}
