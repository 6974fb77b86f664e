# The sections that koru's config.json gains with schema v2.
vision: {enabled: false, interval_seconds: 30, format: webp, monitors: all, windows: [], redact: ['Bearer\s+\S+', 'sk-[A-Za-z0-9]{20,}']}
mesh: {enabled: false, role: peer, expose: loopback, psk_path: .koru/keys/mesh.hmac, relay_url: null, discovery: mdns}
browse: {enabled: false, targets: [], autoinstall: true, native_messaging_host: .koru/keys/native-host.json}
delegate: {accept: [], policy_path: .koru/policies/delegate.yaml}
sandbox: {enabled: false, engine: clonebox, profile: browse-chrome}
