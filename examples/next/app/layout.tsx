import type { ReactNode } from 'react';
import './style.css';

export const metadata = { title: 'Support', icons: 'data:,' };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
