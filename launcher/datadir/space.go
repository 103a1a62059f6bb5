package datadir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Size is the length of the files at and under path. Links are not followed.
func Size(path string) (bytes int64) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// Part is something in a data folder, and the space that it takes.
type Part struct {
	// Name is relative to the folder.
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	// Cache is true for what Clean deletes.
	Cache bool `json:"cache"`

	path string
}

// Parts lists what is at the top of a data folder and of each Chrome profile in it, the largest first.
func Parts(dir string) []Part {
	dir = Resolve(dir)
	var parts []Part
	var visit func(folder, prefix string, isCache func(string) bool, onlyCaches bool)
	visit = func(folder, prefix string, isCache func(string) bool, onlyCaches bool) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(folder, entry.Name())
			if prefix == "" && entry.IsDir() && isChromeProfile(filepath.Join(dir, name)) {
				visit(path, name, isProfileCache, onlyCaches)
			} else if isCache(name) || !onlyCaches {
				parts = append(parts, Part{Name: filepath.Join(prefix, name), Bytes: Size(path), Cache: isCache(name), path: path})
			}
		}
	}
	visit(dir, "", isSharedCache, false)
	if twin := cacheTwin(dir); twin != "" {
		visit(twin, "", func(string) bool { return false }, true)
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return parts
}

// Total adds up all parts, and those that are caches.
func Total(parts []Part) (all, caches int64) {
	for _, part := range parts {
		if all += part.Bytes; part.Cache {
			caches += part.Bytes
		}
	}
	return all, caches
}

func isChromeProfile(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "Preferences"))
	return err == nil
}

func isSharedCache(name string) bool {
	return slices.Contains([]string{
		"BrowserMetrics", "BrowserMetrics-spare.pma", "DeferredBrowserMetrics", "Crashpad", "Crash Reports",
		"GPUPersistentCache", "GraphiteDawnCache", "GrShaderCache", "ShaderCache",
		"component_crx_cache", "extensions_crx_cache", "OptGuideOnDeviceModel", "optimization_guide_model_store",
	}, name)
}

// isProfileCache leaves out "Service Worker": sites write to its CacheStorage as to any other store, tokens included.
func isProfileCache(name string) bool {
	return slices.Contains([]string{"Cache", "Code Cache", "Media Cache", "GPUCache", "DawnCache", "DawnGraphiteCache", "DawnWebGPUCache"}, name)
}

// cacheTwin is where the browser keeps the HTTP and code caches of a data folder that lies
// in the user's config folder, as bp's default ones do on macOS. It is empty for any other.
func cacheTwin(dir string) string {
	configs, _ := os.UserConfigDir()
	caches, _ := os.UserCacheDir()
	inside, found := strings.CutPrefix(dir, configs+string(filepath.Separator))
	if !found || configs == "" || caches == "" || runtime.GOOS == "windows" {
		return ""
	}
	return filepath.Join(caches, inside)
}

// Clean deletes what a browser can fetch or build again, from a folder that none runs on.
func Clean(dir string) (freed int64, err error) {
	for _, part := range Parts(dir) {
		if part.Cache {
			err = errors.Join(err, os.RemoveAll(part.path))
			freed += part.Bytes - Size(part.path)
		}
	}
	if err != nil {
		return freed, fmt.Errorf("cannot delete every cache: %w", err)
	}
	return freed, nil
}
