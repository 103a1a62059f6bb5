package page

import (
	"context"
	"encoding/base64"
	"errors"
	"io"

	cdpio "github.com/mafredri/cdp/protocol/io"
	cdppage "github.com/mafredri/cdp/protocol/page"
)

const (
	pixelsPerInch = 96
	// maxSheetInches is the longest side of a page that PDF readers show.
	maxSheetInches = 200
)

// PDF prints the whole page into out, a piece at a time.
func (t *Tab) PDF(ctx context.Context, out io.Writer) error { return t.print(ctx, out, false) }

// PDFOnOneSheet is PDF on a sheet as large as the page. A page too long for any sheet continues on the next.
func (t *Tab) PDFOnOneSheet(ctx context.Context, out io.Writer) error { return t.print(ctx, out, true) }

func (t *Tab) print(ctx context.Context, out io.Writer, oneSheet bool) error {
	_, err := t.within(ctx, nil, func(r *run) error {
		top, size, err := r.measure()
		if err != nil {
			return err
		}
		var printed cdppage.PrintToPDFReply
		r.awaiting = "the browser to print the page"
		args := cdppage.NewPrintToPDFArgs().SetPrintBackground(true).SetPreferCSSPageSize(!oneSheet).SetTransferMode("ReturnAsStream")
		if oneSheet {
			const slack = 1.02 // text is laid out a little differently for print
			args.SetPaperWidth(min(maxSheetInches, size.Page.Width/pixelsPerInch))
			args.SetPaperHeight(min(maxSheetInches, slack*size.Page.Height/pixelsPerInch))
			args.SetMarginTop(0).SetMarginBottom(0).SetMarginLeft(0).SetMarginRight(0)
		}
		if err := r.link.Call(r.ctx, "Page.printToPDF", args, &printed); err != nil {
			return err
		}
		if printed.Stream == nil {
			return errors.New("the browser printed nothing")
		}
		r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "IO.close", cdpio.NewCloseArgs(*printed.Stream)) })
		if err := top.vet(); err != nil {
			return err
		}
		return r.copyStream(out, *printed.Stream)
	})
	return err
}

func (r *run) copyStream(out io.Writer, stream cdpio.StreamHandle) error {
	for {
		var piece cdpio.ReadReply
		err := r.link.Call(r.ctx, "IO.read", cdpio.NewReadArgs(stream).SetSize(4<<20), &piece)
		data := []byte(piece.Data)
		if err == nil && piece.Base64Encoded != nil && *piece.Base64Encoded {
			data, err = base64.StdEncoding.DecodeString(piece.Data)
		}
		if err == nil {
			_, err = out.Write(data)
		}
		if err != nil || piece.EOF {
			return err
		}
	}
}
