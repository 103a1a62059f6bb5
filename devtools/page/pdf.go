package page

import (
	"context"
	"encoding/base64"
	"io"
)

// PDF prints the whole page into out, a piece at a time.
func (t *Tab) PDF(ctx context.Context, out io.Writer) error {
	_, err := t.within(ctx, nil, func(r *run) error {
		top, _, err := r.measure()
		if err != nil {
			return err
		}
		var printed struct {
			Stream string `json:"stream"`
		}
		r.awaiting = "the browser to print the page"
		args := params{"printBackground": true, "preferCSSPageSize": true, "transferMode": "ReturnAsStream"}
		if err := r.link.Call(r.ctx, "Page.printToPDF", args, &printed); err != nil {
			return err
		}
		r.afterwards(func(ctx context.Context) { r.link.Send(ctx, "IO.close", params{"handle": printed.Stream}) })
		if err := top.vet(); err != nil {
			return err
		}
		return r.copyStream(out, printed.Stream)
	})
	return err
}

func (r *run) copyStream(out io.Writer, stream string) error {
	for {
		var piece struct {
			Data   string `json:"data"`
			Base64 bool   `json:"base64Encoded"`
			EOF    bool   `json:"eof"`
		}
		err := r.link.Call(r.ctx, "IO.read", params{"handle": stream, "size": 4 << 20}, &piece)
		data := []byte(piece.Data)
		if err == nil && piece.Base64 {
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
