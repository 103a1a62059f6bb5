package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bp/devtools/page"
	"bp/internal/atomicfile"
	"bp/internal/fault"
	"bp/switchboard"
)

func newScreenshotCmd(a *app) *cobra.Command {
	var framing page.Framing
	cmd := &cobra.Command{
		Use:   "screenshot [FILE]",
		Short: "Save a picture of the page, and print its path",
		Long:  "Save a picture of the window, the whole page or an element, and print its path. It is a PNG unless FILE ends in .jpg or .webp. A FILE of - is standard output.",
		Example: `  bp screenshot
  bp screenshot --full-page page.png
  bp screenshot --in '#chart' --max-side 2000 chart.jpg`,
		Args: asInUsage,
	}
	cmd.Flags().BoolVar(&framing.FullPage, "full-page", false, "the whole page, not just the window")
	cmd.Flags().StringVar(&framing.Target, "in", "", "only this `TARGET`")
	cmd.Flags().IntVar(&framing.MaxSide, "max-side", 0, "scale or crop to this many pixels a side")
	return a.inPage(cmd, switchboard.Reading, func(ctx context.Context, tab openPage, args []string) error {
		framing.Format = page.FormatFor(optionalArg(args, 0))
		image, err := tab.Screenshot(ctx, framing)
		if err != nil {
			return fmt.Errorf("%s: %w", tab.profile, err)
		}
		if image.Note != "" {
			a.noticef("%s: the picture is %s", tab.profile, image.Note)
		}
		path, err := a.save(optionalArg(args, 0), "screenshot", ".png", image.Data)
		if err != nil || path == "" {
			return err
		}
		return a.result(struct {
			Path string `json:"path"`
			page.Image
		}{path, image}, path)
	})
}

func newPDFCmd(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pdf [FILE]",
		Short:   "Print the page to a PDF, and print its path",
		Long:    "Print the whole page to a PDF, and print its path. A FILE of - is standard output.",
		Example: "  bp pdf invoice.pdf",
		Args:    asInUsage,
	}
	cmd.Flags().Bool("full-page", true, "the whole page, as a PDF always is")
	return a.inPage(cmd, switchboard.Reading, func(ctx context.Context, tab openPage, args []string) error {
		var printed bytes.Buffer
		if err := tab.PDF(ctx, &printed); err != nil {
			return fmt.Errorf("%s: %w", tab.profile, err)
		}
		path, err := a.save(optionalArg(args, 0), "page", ".pdf", printed.Bytes())
		if err != nil || path == "" {
			return err
		}
		return a.result(map[string]string{"path": path}, path)
	})
}

// save writes data to a file, or to a new name in a folder, and returns the path. For standard output that is "".
func (a *app) save(path, stem, extension string, data []byte) (string, error) {
	if path == "-" {
		if isTerminal(a.stdout) {
			return "", fault.Usage.Errorf("standard output is a terminal; name a file, or redirect it")
		}
		_, err := a.stdout.Write(data)
		return "", err
	}
	isFolder := strings.HasSuffix(path, string(filepath.Separator))
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if isFolder || err == nil && info.IsDir() {
		path = filepath.Join(path, stem+time.Now().Format("-20060102-150405.000")+extension)
	} else if err == nil && !info.Mode().IsRegular() {
		return path, os.WriteFile(path, data, 0o600) // a device or a pipe must not be replaced
	}
	return path, atomicfile.WriteQuick(path, data)
}
