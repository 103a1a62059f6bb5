# The .deb and the .rpm. Sources are paths inside the Linux archive.
name: bp
version: ${BP_VERSION}
arch: ${BP_ARCH}
section: web
priority: optional
license: MIT
maintainer: The bp authors
description: |
  browser profile manager and switchboard for CDP tools
  bp gives each browser a name. Switch to one, and every Chrome DevTools
  Protocol tool follows; its logins last.
rpm:
  buildhost: localhost
overrides:
  deb:
    recommends: ["chromium | chromium-browser | google-chrome-stable | brave-browser | microsoft-edge-stable"]
    suggests: [openssh-client]
  rpm:
    recommends: ["(chromium or google-chrome-stable or brave-browser or microsoft-edge-stable)"]
    suggests: [openssh-clients]
contents:
  - {src: bp, dst: /usr/bin/bp}
  - {src: man/*.1.gz, dst: /usr/share/man/man1/}
  - {src: completions/bp.bash, dst: /usr/share/bash-completion/completions/bp}
  - {src: completions/bp.fish, dst: /usr/share/fish/vendor_completions.d/bp.fish}
  - {src: completions/_bp, dst: /usr/share/zsh/vendor-completions/_bp, packager: deb}
  - {src: completions/_bp, dst: /usr/share/zsh/site-functions/_bp, packager: rpm}
  - {dst: /usr/share/bp, type: dir}
  - {src: config.schema.json, dst: /usr/share/bp/config.schema.json}
  - {dst: /usr/share/doc/bp, type: dir}
  - {src: "*.md", dst: /usr/share/doc/bp/}
  - {src: config.example.jsonc, dst: /usr/share/doc/bp/config.example.jsonc}
  - {src: docs, dst: /usr/share/doc/bp/docs, type: tree}
  - {src: LICENSE, dst: /usr/share/doc/bp/copyright, packager: deb}
  - {src: LICENSE, dst: /usr/share/doc/bp/LICENSE, type: license, packager: rpm}
