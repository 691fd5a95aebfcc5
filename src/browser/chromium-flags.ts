/** Playwright turns these off itself, but Chromium heeds only the last `--disable-features`. A test keeps them in step. */
const PLAYWRIGHT_DISABLES = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
  TcpPortRandomizationWin ThirdPartyStoragePartitioning msEdgeUpdateLaunchServicesPreferredVersion
  msForceBrowserSignIn`.split(/\s+/);

/** A full Chrome renders an address bar's pop-up for every context, which costs more than most pages do. */
const NEVER_SHOWN = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"];

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  `--disable-features=${[...PLAYWRIGHT_DISABLES, ...NEVER_SHOWN].join(",")}`,
];
