package sanitize

import (
	"fmt"
	"strings"
	"testing"
)

func hostsOf(t *testing.T, c Config, src string) string {
	t.Helper()
	s, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Lint(src)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, h := range r.Hosts {
		list = append(list, strings.TrimSuffix(fmt.Sprint(h.Name, ":", h.Use, "*", h.URLs), "*1"))
	}
	return strings.Join(list, " ")
}

func TestHosts(t *testing.T) {
	for _, c := range [][2]string{
		{`<script src=//a/x></script><svg><script href=//b></script><use href=//c#i /><a xlink:href=//d>`, "a:script b:script c:media d:link"},
		{`<a href=//a>x</a><img src=https://a/i><a href="HTTP://u:p@A:81/">y</a>`, "a:media a:link*2"},
		{`<img src="/\a"><img src="http:b"><img src="https:c"><img src=" ht&#9;tps:\\d"><img src=///e>`, "a:media b:media c:media d:media e:media"},
		{`<img src=//0x7f.1><img src=//bü><img src=//[0::1]><img src=//%61><img src=file://z/s>`, "127.0.0.1:media [::1]:media a:media xn--b-eha:media z:media"},
		{`<a href="javascript://a/%0Ago()"></a><a href=mailto:x@b></a><a href=/c></a><p title=//d>//e<!--<img src=//f>-->`, ""},
		{`<img srcset="//a/1,2 1x, //b 2x"><video poster=//c><track src=//d></video><a ping="//e //f">`, "a:media b:media c:media d:media e:link f:link"},
		{`<iframe src=//a></iframe><object data=//b><param name=Movie value=//c><param name=x value=//z><embed src=//d></object>`, "a:frame b:frame c:frame d:frame"},
		{`<form action=//a><button formaction=//b></button></form><q cite=//c></q>`, "a:form b:form c:link"},
		{`<link rel="Stylesheet icon" href=//a><link rel=modulepreload href=//b><link rel=icon href=//c><link rel=next href=//d>`, "a:style b:script c:media d:link"},
		{`<meta http-equiv=Refresh content="0; URL = '//a'b"><meta http-equiv=refresh content="1,//b?url=c"><meta content="0;//z">`, "a:redirect b:redirect"},
		{`<script src=x.js></script><base href=//a/><base href=//b><a href=#top></a><img src="">`, "a:script a:redirect b:redirect"},
		{`<p style="x:U\72L( //\61  ); background:-webkit-image-set('//b' 1x); content:'//z'"><svg><g fill="url(//c#p)">`, "a:media b:media c:media"},
		{`<style>@import "//a"; @IMPORT url(//b); @namespace url(//z); /* url(//y) */ @font-face{src:url("//c")}</style>`, "a:style b:style c:media"},
		{`<body background=//a><template><img src=//b></template><noscript><iframe src=//c></iframe></noscript>`, "a:media b:media c:frame"},
		{`<iframe srcdoc="<iframe srcdoc='&amp;lt;script src=//a>'></iframe>"></iframe>`, "a:script"},
		{`<frameset><frame src=//a></frameset><img src=//b><script src=//c `, "a:frame b:media c:script"},
		{`<noscript><img src=//a><b></noscript><img src=//a>`, "a:media*2"},
		{`<p onclick=x style="display:none"><a href=//a>1</a></p><a href=//b>2</a>`, "a:hidden a:link b:link"},
		{`<p><a href=//a>1<p>2<p>3`, "a:link"},
	} {
		for _, config := range []Config{{}, {Document: true}, {Escape: true}, {MaxFindings: 1}} {
			if got := hostsOf(t, config, c[0]); got != "" {
				t.Errorf("%s: unasked, got %s", c[0], got)
			}
			if config.Escape && (strings.Contains(c[0], "<svg") || strings.Contains(c[0], "<style")) {
				continue
			}
			config.Hosts = true
			if got := hostsOf(t, config, c[0]); got != c[1] {
				t.Errorf("%s under %+v:\n got %s\nwant %s", c[0], config, got, c[1])
			}
		}
	}
}
