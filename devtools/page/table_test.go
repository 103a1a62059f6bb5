package page_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"bp/devtools/page"
)

func (d *driver) table(target string) (table page.Table, err error) {
	d.with(50*time.Millisecond, func(ctx context.Context, tab *page.Tab) { table, err = tab.Table(ctx, target) })
	return table, err
}

func TestEveryCellKeepsItsColumn(t *testing.T) {
	d := oneWay(t, site{"/": `<body>`})
	for _, c := range []struct{ html, text, csv string }{
		{
			`<table><tr><th>Item<th>Out<th>In<tr><td>Rent<td>900<td><tr><td>Pay<td><td>3000<tr><td><td>5<td>6</table>`,
			"Item|Out|In\nRent|900|\nPay||3000\n|5|6", "Item,Out,In\nRent,900,\nPay,,3000\n,5,6",
		},
		{
			`<table><thead><tr><th rowspan=2>Team<th colspan=2>2026<tr><th>Q1<th>Q2<tbody><tr><td rowspan=9>A<td>1<td>2<tr><td>3<td>4<tbody><tr><td colspan=2>Sum<td>6</table>`,
			"Team|2026|\n|Q1|Q2\nA|1|2\n|3|4\nSum||6", "Team,2026 Q1,2026 Q2\nA,1,2\n,3,4\nSum,,6",
		},
		{
			`<table><tr><td><div>Ann</div><div>Smith</div><td hidden>no<td>a<br>b<td style="white-space:pre">c&#9;d<td><table><tr><td>e<td>f</table><td>g</table>`,
			"Ann Smith|a b|c d|e f|g", "\"Ann\nSmith\",\"a\nb\",\"c\td\",\"e\tf\",g",
		},
		{
			`<div role=grid><div role=row><span role=columnheader>A</span><span role=columnheader></span><span role=columnheader>C</span></div>
			<div role=row><div><div role=gridcell aria-colindex=3>3</div></div></div></div>`,
			"A||C\n||3", "A,,C\n,,3",
		},
		{
			`<div><div><table><tr><th>Who<th>Age</table></div><div><table><tr><td>Ann<td>30</table></div></div>`,
			"Who|Age\nAnn|30", "Who,Age\nAnn,30",
		},
		{
			`<table><tr><td>=1+1<td>-5<td>say "hi", all<td>&#27;[2J<td><input value=typed><td><input type=password value=hunter2><td><input type=checkbox checked></table>`,
			`=1+1|-5|say "hi", all|\x1b[2J|||`, `"'=1+1",-5,"say ""hi"", all",\x1b[2J,typed,***,true`,
		},
	} {
		d.show(c.html)
		if text := strings.ReplaceAll(d.view(page.View{Plain: true}).Text, "\t", "|"); text != c.text {
			t.Errorf("the text is\n%s\nwant\n%s", text, c.text)
		}
		if table, err := d.table("body>*"); err != nil || table.CSV() != c.csv {
			t.Errorf("the CSV is\n%s\nwant\n%s\n%v", table.CSV(), c.csv, err)
		}
	}
	d.show(`<table><tr><th><th colspan=2>Both<tr><td rowspan=2>A<td>1<td>2</table>`)
	d.has(d.snapshot(), "columnheader\n", `columnheader "Both" colspan=2`, `cell "A" rowspan=2`)
}

func TestWhichTableIsRead(t *testing.T) {
	d := oneWay(t, site{"/": `<table><caption>Prices</caption><tr><td>1<td><button>Buy</button></table><table><tr><td>Other<td>2</table>
		<section><div role=grid aria-rowcount=500><div role=row aria-rowindex=8><div role=gridcell aria-colindex=2>d</div></div>
		<div role=row aria-rowindex=7><div role=gridcell aria-colindex=1>a</div></div><div role=row aria-rowindex=8><div role=gridcell aria-colindex=1>c</div></div></div></section>`})
	if _, err := d.table(""); err == nil {
		t.Error("one of three tables was picked")
	} else {
		d.has(err.Error(), `3 tables`, `table "Prices"`, `body>table:nth-of-type(2), which starts "Other 2"`)
	}
	for target, want := range map[string]string{`table "Prices"`: "1,Buy", d.ref(`"Buy"`): "1,Buy", "body>table:nth-of-type(2)": "Other,2", "section": "a,\nc,d"} {
		table, err := d.table(target)
		if err != nil || table.CSV() != want || (target == "section") != strings.Contains(table.Note, "2 of the table's 500 rows") {
			t.Errorf("%s: %+v, %v", target, table, err)
		}
	}
}
